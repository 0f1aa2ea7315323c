// The words by which a column's name hints at its role. Every import uses these lists. The column's
// values are checked too, and can decide the role without a hint.

import { anyOf, withoutAccents } from './spelling'

const person = anyOf(`patient(?:en|e|s)? pa[czj]+i?ente? subject sujet sujeto soggetto participante?
  teilnehmer deelnemer proband(?:en)? person individual пациента? 患者 病人 受试者 被験者 환자`)
const shortPerson = anyOf(`${person} pat pt subj? case fall hasta`)
const number = anyOf(`id no nr num number nummer numero code codigo barcode key identifier uid #
  номер 编号 番号 번호 号`)
const hospitalNumber = anyOf(`(?:patient'?s?|pt)?mrn#? ssn accession(?:id)?
  (?:medicalrecord|record|hospital|nhs|accession|socialsecurity|insurance)(?:num(?:ber)?|n[or]|#)`)
const personalDetail = anyOf(`nameof(?:the)?patient (?:tele)?phone(?:number)? email
  (?:(?:patient|pt|pat|subject)(?:'?s)?)?(?:first|last|full|family|given|middle|sur|fore|maiden)?(?:name|initials)
  (?:patient'?s?|pt)?(?:dob|dateofbirth|birth(?:date|day|dt))
  (?:home|street|email)?address post(?:al)?code zip(?:code)?`)
const timeUnit = anyOf(`days weeks months years tage wochen monate jahre jours semaines mois dias
  semanas meses giorni mesi dagen maanden`)
const followUpStem = anyOf(`surviv survie supervivencia sobrevida sopravvivenza u?e?berleb overlev
  przezyc sagkal follow.?up seguimi?ento nachbeobacht death deceased mortal verstorben overleden fallec
  deces decedu? disease.?free progress(?:ion|ed) recurren relaps re[cz][ie]div censor zensi vital.?status
  last.?(?:contact|seen|visit|known) выживаем смерт рецидив 生存 死亡 随访 复发 再発 생존 사망`)
const endpoint = anyOf('os pfs dfs rfs efs dss fu surv')
const followUpWord =
  anyOf(`${endpoint}(?:time|stat(?:us)?|event|cens|${timeUnit})? dead died alive tod
  morte? muerte obito exitus zgon suivi evento? evenement ereignis cens tte`)
const age = anyOf('age alter edad eta idade leeftijd')
const measurement = anyOf(`vol voxel pixel energy count area surface intensity sum mean median
  mode max min range percentile shape glcm glrlm glszm gldm ngtdm order hist dose size`)

/** In lower case, without accents, and with a space between words: `Überleben_OSDays` is `uberleben os days`. */
function wordsOf(name: string): string {
  return withoutAccents(name)
    .replace(/(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu}{2})(?=\p{Lu}\p{Ll}{2})/gu, ' ')
    .replace(/[^\p{L}#']+/gu, ' ')
    .trim()
    .toLowerCase()
}

/** Matches a pattern against a name's letters, ignoring spaces and punctuation. */
function spelt(pattern: string): (name: string) => boolean {
  const expression = new RegExp(pattern, 'u')
  return (name) => expression.test(wordsOf(name).replaceAll(' ', ''))
}

function worded(pattern: string): (name: string) => boolean {
  const expression = new RegExp(pattern, 'u')
  return (name) => expression.test(wordsOf(name))
}

const speltAsPerson = spelt(
  `^${shortPerson}${number}?$|${person}${number}$|^${number}(?:de|del|di|do|du)?${shortPerson}$|^pid$`,
)
/** `pT` is a tumour's stage, and `PT` a clotting time. */
export const namesPerson = (name: string): boolean => !/^[pP]T$/.test(name) && speltAsPerson(name)
export const namesHospitalNumber = spelt(`^${hospitalNumber}$`)
export const namesPersonalDetail = spelt(`^${personalDetail}$`)

/** From the likeliest name for a table's ids to the least likely. */
export const idNames: readonly ((name: string) => boolean)[] = [
  spelt(`^patient$|^${shortPerson}id$`),
  spelt('^id$'),
  namesPerson,
  worded(
    `(?:^| )(?:id|nr)$|^(?:sample|scan|exam|study|lesion|serial|index)(?: ?${number})?$|^${number}$`,
  ),
]

export const namesId = (name: string): boolean => idNames.some((fits) => fits(name))

export const namesDate = worded('(?:^| )(?:date|datum|fecha)(?: |$)')

export const namesSite = worded(
  '(?:^| )(?:site|cent(?:er|re|ro)|zentrum|hospital|clinic|klinik|institution|scanner|batch)(?: |$)',
)

/**
 * Words that suggest follow-up, strongest first. A unit of time is weak, because age and smoking
 * use it too.
 */
const followUpSigns = [
  followUpStem,
  `(?<=^| )${followUpWord}(?= |$)`,
  `(?<!(?:^| )(?:${age}|pack) .*)(?<=^| )${timeUnit}(?= |$)(?!.* ${age}(?: |$))`,
  `^${anyOf('time zeit temps tiempo tempo tijd время 时间 status outcome')}$`,
].map((pattern) => new RegExp(pattern, 'u'))

/**
 * The word in a column's name, if any, that suggests follow-up data, such as a survival time or a
 * death.
 */
export function followUpWordIn(name: string): string | undefined {
  const words = wordsOf(name)
  return followUpSigns.map((sign) => sign.exec(words)?.[0]).find(Boolean)
}

export const namesMeasurement = worded(`(?:^| )(?:${measurement}|${age}(?: |$))`)

export function namesVolume(name: string): boolean {
  return /(shape|morph[a-z]*|volumetric)[_.-](mesh|voxel)?[_-]?volume$|^(tumou?r[ _]?)?volume([ _]?(mm3|ml|cc))?$/i.test(
    name,
  )
}
