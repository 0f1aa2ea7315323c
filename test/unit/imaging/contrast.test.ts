import { describe, expect, test } from 'vitest'
import { ignored } from '../../../main/contract/folder'
import { examRecogniser } from '../../../main/services/imaging/recognise'

const recognise = examRecogniser([])

/** The series of one exam, in order: a description, or one with more of its header. */
function sequencesOf(...series) {
  const images = series.map((one, at) => ({
    dicom: {},
    seriesNumber: at + 1,
    frames: 1,
    tags: {},
    ...(typeof one === 'string' ? { name: one } : one),
  }))
  return recognise(images).map(({ sequence, doubt }) => `${sequence}${doubt ? '?' : ''}`)
}

const withAgent = (name, contrastAgent = 'Gadovist') => ({ name, contrastAgent })
const list = (text) => text.split(/\s*[|\n]\s*/).filter(Boolean)

describe('a name alone', () => {
  test.each(
    list(`
      T1 avant gado | T1 vor KM | T1 v. KM | T1 ohne KM | T1 nativ FS | T1 sans injection | T1 SANS IV
      T1 avant injection de gadolinium | AX T1 SIN CONTRASTE | T1 AX S/C | T1 sem contraste | T1 s contraste
      T1 senza mezzo di contrasto | T1 senza m.d.c. | T1 zonder contrast | T1 utan kontrast | T1 før kontrast
      T1 bez kontrastu | T1 przed podaniem kontrastu | T1 kontrastsız | T1 kontrast öncesi | T1 kontraszt nélkül
      Т1 без контраста | T1 до введения контраста | T1 χωρίς σκιαγραφικό | T1 ilman varjoainetta
      头颅T1WI平扫 | T1WI增强前 | T1WI 非造影 | T1 造影なし | T1 単純 | T1 조영전 | T1 조영증강 전 | 비조영 T1
      T1 trước tiêm thuốc | T1 tanpa kontras | T1 بدون صبغة | AX T1 PRE | T1 pre FS | t1_mprage_precontrast
      AX T1 W/O CONTRAST | T1 WO | T1 non-contrast | T1 non-enhanced | T1 C- | T1 -C | T1 Gd(-) | T1 NO GAD
      T1 POST-OP PRE GAD | T1 pré-gado | t1pre | T1 PRECON | T1 contrast-free | T1 ohne FS ohne KM
      T1 prä KM | T1 ohne Gabe von KM | T1 o.KM | T1 prior to gad | T1 Gd投与前 | T1 조영제 주입 전 | T1 ss gado`),
  )('"%s" is before contrast', (name) => expect(sequencesOf(name)).toEqual(['t1']))

  test.each(
    list(`
      T1 GADO sans FS | AX T1 +C PRE-OP | T1 KM ohne FS | T1 AX CON CONTRASTE | AX T1 avec injection
      T1 AX DOTAREM | T1WI 增强 | 头颅增强T1WI | T1WI增强 术前 | T1WI+C | T1 après gado | T1 nach KM | T1 mit KM
      T1 sans FS gado | T1 dopo mdc | T1 com contraste | T1 pós-contraste | T1 AX C/C | T1 na contrast
      T1 po podaniu kontrastu | T1 s kontrastem | T1 kontrastlı | Т1 с контрастом | T1 με σκιαγραφικό
      造影T1 | T1 造影後 | Ｔ１ Ｇｄ | T1 조영증강 | T1 조영 후 | T1 수술 전 조영 | T1 sau tiêm | T1 مع صبغة
      AX T1 POST | T1 POST FS | T1 FS POST | t1_mprage_postcon | mpragePostGd | T1-Gd | T1 - Gd | T1 Gd-DTPA
      T1 C+ | T1 W/ CONTRAST | T1 MultiHance | T1 gadobutrol | ceT1 | T1wCE | PREOP T1 GAD | T1 STEALTH GAD
      T1 +C -FS | T1 FS- GAD | T1 造影 前額断 | 术前增强T1WI | T1增强扫描 | t1ce_stripped | acq-xy_ce-gad_T1w`),
  )('"%s" is after contrast', (name) => expect(sequencesOf(name)).toEqual(['t1ce']))

  test.each(
    list(`
      AX T1 | AX T1 POST-OP | T1 postop | T1 PRE-OP | T1 sans FS | T1 post fossa | T1WI 术后 | T1 수술 후
      T1 post radiotherapy | T1 post lunch | T1 sans et avec gado | T1 W/WO | T1 pre+post | T1WI平扫+增强
      T1 xyz kontrasto | T1 space | T1 2cm | T1 phase contrast | T1-C | T1 AX SEG 2 | T1 mask
      T1 pas de gado | T1 without any gad | T1 u. Gd | T1 没有增强 | T1 造影剤使用せず | T1 조영제 미사용 | T1 AV GADO
      T1 Gd not given | T1 AX AP | T1 HEAD POS 2 | T1 for stealth | T1 3 months post | T1增强前后 | T1 Gd 前頭葉`),
  )('"%s" is a T1 that is unsure', (name) => expect(sequencesOf(name)[0]).toMatch(/^t1(ce)?\?$/))
})

test.each([
  ['an agent in the header', [withAgent('T1')], 't1ce'],
  ['a header that denies one', [withAgent('T1', 'keine')], 't1'],
  ["an anonymiser's word", [withAgent('T1', 'ANONYMIZED')], 't1?'],
  ['a name against the header', [withAgent('T1 nativ')], 't1?'],
  ['a header against the name', [withAgent('T1 +C', 'none')], 't1ce?'],
  ['a plain T1 before an enhanced one', ['AX T1 POST-OP', withAgent('T1')], 't1 t1ce'],
  ['a plain T1 after an enhanced series', ['FLAIR +C', 'T1'], 'flair t1ce?'],
  ['a plain T1 after perfusion', [{ name: 'DSC', frames: 40 }, 'T1'], 'dsc t1ce?'],
  ['an order against the names', ['T1 post', 'T1 pre'], 't1ce? t1?'],
  ['an agent in every header', [withAgent('T1 pre'), withAgent('T1 post')], 't1 t1ce'],
  ['the same, with a plain name', [withAgent('T1'), withAgent('T1 post')], 't1? t1ce'],
  [
    'the clock, against the numbers',
    [
      { name: 'T1 +C', startSeconds: 900 },
      { name: 'T1', startSeconds: 100 },
    ],
    't1ce t1',
  ],
  [
    'a reformat of either',
    ['T1 pre', 'T1 post', { name: 'T1 COR', isDerived: true }],
    't1 t1ce t1?',
  ],
  ['a segmented k-space', ['T1 AX SEG 2', 'T1 +C'], 't1 t1ce'],
  [
    'the maps of a diffusion series',
    ['dADC', 'eADC', 'Exponential Apparent Diffusion Coefficient', 'ep2d_diff_FA', 'ep2d_diff_ADC'],
    `adc ${ignored} ${ignored} ${ignored} adc`,
  ],
  ['a label map saved as a series', ['tumour seg'], 'mask'],
  [
    "a researcher's file names",
    ['t1', 't1_seg'].map((name) => ({ name, dicom: undefined })),
    't1 mask',
  ],
])('%s', (_, series, expected) => expect(sequencesOf(...series).join(' ')).toBe(expected))

test("the user's rule is taken at its word", () => {
  const [found] = examRecogniser([{ sequence: 't1', words: ['house'], sure: true }])([
    { name: 'house +C', dicom: {}, frames: 1, tags: {} },
  ])
  expect(found).toEqual({ sequence: 't1', doubt: null })
})
