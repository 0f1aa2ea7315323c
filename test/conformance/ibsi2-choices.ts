/** The filter that a test of the IBSI 2 settings files describes. */
export function ibsiChoice(test) {
  const { dimensions, boundary, pooling, rotation_invariant: rotationInvariant } = test
  const spatial = { dimensions, boundary }
  const riesz = { use: 'riesz', orders: [test.riesz_order], ...spatial }
  const step = test.theta_step_deg
  return {
    none: { use: 'original' },
    mean: { use: 'mean', supportVoxels: test.support_voxels, ...spatial },
    log: { use: 'log', sigmaMm: [test.sigma_mm], cutoffSigmas: test.cutoff_sigmas, ...spatial },
    laws: {
      use: 'laws',
      kernels: [test.kernel],
      rotationInvariant,
      pooling,
      energyDistanceVoxels: test.energy_distance_voxels,
      ...spatial,
    },
    gabor: {
      use: 'gabor',
      sigmaMm: test.sigma_mm,
      wavelengthMm: test.lambda_mm,
      gamma: test.gamma,
      // The modulus is the same for opposite directions, so half a turn covers them all.
      anglesDegrees: step
        ? Array.from({ length: 180 / step }, (_, n) => n * step)
        : [test.theta_deg],
      rotationInvariant,
      pooling,
      orthogonalPlanes: test.orthogonal_planes,
      boundary,
    },
    wavelet: {
      use: 'wavelet',
      wavelet: test.wavelet,
      level: test.level,
      bands: [test.combination],
      rotationInvariant,
      pooling,
      ...spatial,
    },
    simoncelli: { use: 'simoncelli', levels: [test.level], ...spatial },
    riesz_log: { ...riesz, of: 'log', sigmaMm: test.sigma_mm, cutoffSigmas: test.cutoff_sigmas },
    riesz_simoncelli: { ...riesz, of: 'simoncelli', level: test.level },
  }[test.filter]
}
