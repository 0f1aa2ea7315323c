import type { FitDescription, Results } from '../../../contract/results'
import { argMax } from '../../../engine/statistics/descriptive'
import type { FeatureNamer } from '../feature-names'
import type { Canvas, Figure } from '../figure'
import { element, figure, fullWidth, label, lookOf, type Panel } from '../panel'
import { lineCount, linePx, percent, significant, textWidth, widest, wrap } from '../text'
import { describesOnly } from './features'
import { candidateName, fitOfEachModel } from './wording'

export type Tree = NonNullable<FitDescription['explanation']['tree']>

const maxLeaves = 7
const levelPx = 80

/** The splits to draw. The largest nodes are opened first, until no more leaves fit. */
function openedSplits(tree: Tree): Set<number> {
  const opened = new Set<number>()
  const frontier = [0]
  while (opened.size + 1 < maxLeaves) {
    const next = frontier
      .filter((n) => tree[n].split && !opened.has(n))
      .sort((a, b) => tree[b].size - tree[a].size)
      .at(0)
    const split = next === undefined ? undefined : tree[next].split
    if (next === undefined || !split) break
    opened.add(next)
    frontier.push(split.left, split.right)
  }
  return opened
}

export function leafText(
  { probabilities, risk = 0, group }: Tree[number],
  classes: readonly string[],
): string {
  if (!probabilities) return group ? `risk group ${group}` : `risk ${significant(risk)}`
  const best = argMax(probabilities)
  return `${classes[best]} (${percent(probabilities[best])})`
}

function treeChart(canvas: Canvas, tree: Tree, classes: readonly string[]): Panel {
  const { theme } = canvas
  const opened = openedSplits(tree)
  const slot = Math.min(150, fullWidth / (opened.size + 1))
  const [edges, boxes]: Element[][] = [[], []]
  let [leaves, height] = [0, 0]

  /** Draws a node above its leaves, up to their total width. Returns its centre. */
  function draw(n: number, depth: number): number {
    const node = tree[n]
    const split = opened.has(n) ? node.split : undefined
    const [first, top] = [leaves, depth * levelPx]
    const children = split ? [split.left, split.right].map((child) => draw(child, depth + 1)) : []
    if (!split) leaves++
    const x = (slot * (first + leaves)) / 2
    const room = Math.min(330, slot * (leaves - first)) - 16
    const size = `n = ${significant(node.size)}${node.split && !split ? ' …' : ''}`
    const text = split
      ? `${wrap(split.name, room)}\n> ${significant(split.threshold)}? (${size})`
      : `${wrap(leafText(node, classes), room, 3)}\n${size}`
    const [width, bottom] = [widest([text]) + 12, top + lineCount(text) * linePx + 7]
    const colour = split
      ? theme.muted
      : lookOf(theme, node.probabilities ? argMax(node.probabilities) : (node.group ?? 1) - 1)
          .colour
    children.forEach((childX, side) => {
      const rule = side === 0 ? 'no' : 'yes'
      const [bend, half] = [top + levelPx - 27, textWidth(rule) / 2 + 2]
      edges.push(
        element(canvas, 'path', {
          d: `M${x},${bottom}V${bend}H${childX}V${top + levelPx}`,
          fill: 'none',
          stroke: theme.muted,
        }),
      )
      boxes.push(
        element(canvas, 'rect', {
          x: childX - half,
          y: bend + 6,
          width: 2 * half,
          height: linePx,
          fill: theme.paper,
        }),
        label(canvas, rule, childX, bend + 6, { 'text-anchor': 'middle' }),
      )
    })
    const box = { x: x - width / 2, y: top, width, height: bottom - top, rx: split ? 0 : 6 }
    boxes.push(
      element(canvas, 'rect', {
        ...box,
        stroke: colour,
        fill: colour,
        'fill-opacity': split ? 0 : 0.18,
      }),
      label(canvas, text, x, top + 4, { 'text-anchor': 'middle' }),
    )
    height = Math.max(height, bottom)
    return x
  }
  draw(0, 0)
  return { nodes: [...edges, ...boxes], width: slot * leaves, height }
}

export function fittedTrees(results: Results): { fit: FitDescription; tree: Tree }[] {
  return fitOfEachModel(results)
    .flatMap((fit) => (fit.explanation.tree ? [{ fit, tree: fit.explanation.tree }] : []))
    .slice(0, 3)
}

/** The trees, with readable feature names at their splits. */
export function namedTrees(
  results: Results,
  nameOf: FeatureNamer,
): { fit: FitDescription; tree: Tree }[] {
  return fittedTrees(results).map(({ fit, tree }) => ({
    fit,
    tree: tree.map((node) =>
      node.split ? { ...node, split: { ...node.split, name: nameOf(node.split.name) } } : node,
    ),
  }))
}

export function trees(results: Results, nameOf: FeatureNamer): Figure[] {
  return namedTrees(results, nameOf).map(({ fit, tree }, n) => {
    const cut =
      tree.filter(({ split }) => split).length >= maxLeaves
        ? ' Dots mark a node that is split further: the table of rules has every leaf.'
        : ''
    const leaves =
      results.cohort.kind === 'classes'
        ? "A leaf gives its commonest class and that class's share; n"
        : 'Risk groups are numbered from the lowest risk; n'
    const caption = `${leaves} counts training rows.${tree.length === 1 ? ' No split survived, so the tree is a single leaf.' : cut} ${describesOnly}`
    return figure(
      {
        id: `tree-${n + 1}`,
        title: `Tree: ${candidateName(results, fit)}`,
        caption,
        section: 'features',
      },
      (canvas) => treeChart(canvas, tree, results.cohort.classes),
    )
  })
}
