/**
 * The words from which visits' names are made. They are matched in lower case, with no accents,
 * spaces or punctuation.
 */

import { anyOf } from './spelling'

const whole = (pattern: string): RegExp => new RegExp(`^(?:${pattern})$`, 'u')

const before = anyOf('prae? pre before vor avant antes(?:del?a?)? prima voor przed до перед пред')
const during = anyOf('intra per mid during durante pendant wahrend интра')
const after = anyOf(`(?:early)?post pos after nach apres despues(?:del?a?)? apos dopo na po
  после пост`)
const surgery =
  anyOf(`ops? oper\\p{L}* surg\\p{L}* resect\\p{L}* chir\\p{L}* cir[uy]\\p{L}* quir\\p{L}*
  biops\\p{L}* intervent\\p{L}* операц\\p{L}*`)
const radiotherapy = anyOf(`c{0,2}rtx? srs gk radi[oa]\\p{L}* chemorad\\p{L}* bestrahlung лт`)
const treatment = anyOf(`tx ttt treat\\p{L}* th?era?p\\p{L}* traitement tratt?a\\p{L}* behand\\p{L}*
  лечени\\p{L}*`)

/** A part of a patient's care. One comes before another if it ends before the other can begin. */
export interface Stage {
  readonly id: string
  readonly earliest: number
  readonly latest: number
}

export const firstStep = 0
export const baselineStep = 1
export const lastStep = 7

const stage = (
  id: string,
  [earliest, latest = earliest]: readonly number[],
  pattern: string,
): Stage & { words: RegExp } => ({ id, earliest, latest, words: whole(pattern) })

export const stages = [
  stage('screening', [firstStep], 'screening'),
  stage(
    'baseline',
    [baselineStep],
    anyOf(`base(?:line)? bl basale? basis initiale? ini[cz]iale? ausgang\\p{L}* diagnosis primary
      исходн\\p{L}* 基线 基線 ベースライン 初診 初诊 기저`),
  ),
  stage('before surgery', [baselineStep], `${before}${surgery}|手?[术術]前|수술전|술전`),
  stage('before', [baselineStep], `pre|prae|before|${before}${treatment}|治[疗療]前|치료전`),
  stage('during surgery', [2], `${during}${surgery}|手?[术術]中|수술중`),
  stage('after surgery', [3], `${after}${surgery}|pod|手?[术術][后後]|수술후|술후`),
  stage('before radiotherapy', [4], `${before}${radiotherapy}|planning|放[疗療]前|照射前`),
  stage('during treatment', [5], `${during}(?:${radiotherapy}|${treatment})`),
  stage('after radiotherapy', [6], `${after}${radiotherapy}|放[疗療][后後]|照射後`),
  stage('after', [3, 6], `post|after|${after}${treatment}|治[疗療][后後]|치료후`),
  stage(
    'follow-up',
    [lastStep],
    anyOf(`fup? follow(?:up)? verlauf\\p{L}* nachsorge kontroll?[ae] controll?[eo] suivi
      segui?m\\p{L}* контроль 随访 隨訪 复查 経過観察 フォローアップ 추적`),
  ),
  stage(
    'recurrence',
    [lastStep],
    anyOf('recurr?en\\p{L}* relapse progression re[cz]idi\\p{L}* рецидив 复发 復發 再発 재발'),
  ),
]

/** Words that only say that this is a visit, as in `visit 2` and `preop MRI`. */
export const visitWord = whole(
  anyOf(`v visit[ae]? vis besuch ses sess?ion sesion tp time point timepoint zeitpunkt exam(?:en|e)?
    esame untersuchung study scan mri? mrt irm rmn? визит 第 次 回目? 차`),
)

export const unitsOfTime: readonly { readonly days: number; readonly words: RegExp }[] = [
  { days: 1 / 24, words: whole('h|hrs?|hours?') },
  {
    days: 1,
    words: whole('d|j|days?|tage?n?|jours?|dias?|giorn[oi]|dag(?:en)?|день|дн\\p{L}*|天|日|일'),
  },
  {
    days: 7,
    words: whole(
      'w|wks?|weeks?|wochen?|semaines?|semanas?|settiman[ae]|weken|недел\\p{L}*|周|週間?|주',
    ),
  },
  {
    days: 365.25 / 12,
    words: whole(
      'm|mos?|mths?|months?|monate?n?|mois|mes(?:es|e|i)?|maand(?:en)?|мес\\p{L}*|[个個ヶヵか]?月|개월',
    ),
  },
  {
    days: 365.25,
    words: whole('y|yrs?|years?|jahre?n?|ans?|anos?|ann[oi]|jaar|года?|лет|年|년'),
  },
]

export const ordinals: readonly RegExp[] = [
  'i|first|erste[rs]?|premiere?|primer[ao]?',
  'ii|second[aeo]?|zweite[rs]?|deuxieme|segund[ao]',
  'iii|third|dritte[rs]?|troisieme|tercer[ao]?',
  'iv|fourth|vierte[rs]?',
].map(whole)
