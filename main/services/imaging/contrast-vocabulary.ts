/**
 * The words that radiographers use to say whether a scan was taken with a contrast agent. Each is a
 * regular expression over lower-case text without accents. A final `*` matches any ending.
 */
export const vocabulary = {
  /**
   * Single words that mean "without contrast". They are tried first, since many contain a word for
   * the agent.
   */
  unenhanced: `
    nativ* natif natief natyw* natiiv* plain unenhanced nonenhanced nc nce smdc blanco
    simple basal[ei]? kontrastsiz ilacsiz kontrastita contrastless (bez|ne)kontrast*
    (k|c)ontrast(mittel|anyag)?(frei|free|vrij|fri|mentes) (varjo|tehoste)aineeton
    натив* бе[сз]контраст* 平扫 平掃 単純 單純 단순`,
  /** The full word "contrast". This list does not know every word that can negate it. */
  contrast: 'contrast* kontras* контраст* σκιαγρα* varjoaine* tehoste* ilacli',
  agent: `
    gd gad gado* gadavist gadovist dotarem dota dotagraf dotagita clariscan claricyclic cyclolux artirem
    magnevist magnescope magnegita magnetolux multihance prohance omniscan optimark primovist eovist
    elucirem vueway pixxoscan dtpa gbca km kmgabe mdc cte ctte civ ce cm inj inject* injekt* iniezion*
    inyecc* injec* enhanced enhancement enh ку кв гадо* усилен* омнискан магневист дотарем
    增强 增強 増強 强化 強化 造影剂 造影劑 造影剤 造影 对比剂 對比劑 顯影劑 顯影 打药 打藥 钆 釓
    ガドリニウム ガド 조영제 조영 증강 canquang doiquang tiem thuoc
    تباين التباين صبغة الصبغة بالصبغة حقن الحقن تزريق تزریق ניגוד גדוליניום ฉีดสี`,
  /**
   * Abbreviations of the agent, as in `+C`. They are trusted only beside a sign or a preposition.
   */
  initial: 'c k g gc iv к с',
  before: `
    pre prae pra avant vor antes previo prima przed pred pries voor innan ennen inainte before prior
    sebelum truoc до перед προ πριν قبل לפני ก่อน`,
  after: `
    post apres nach dopo despues apos depois efter etter dupa after setelah
    после після μετα بعد אחרי หลัง`,
  /**
   * These words have other meanings too ("ap" is anteroposterior), so they are trusted only before
   * an agent.
   */
  maybeBefore: 'for fore ante no ss ni be',
  maybeAfter: 'ap po pos na tras sau',
  without: `
    without wo non not sans ohne kein keine nein sin sem senza zonder geen utan uden uten bez brez
    ilman ilma fara khong tanpa без χωρις بدون ללא בלי ไม่ 无 無 非 未 不 비`,
  with: 'with w avec mit con com met med z ze cu co dengan со з із με مع עם',
  /** These follow the word that they qualify, as in Turkish, Hungarian, Chinese, Japanese and Korean. */
  thenBefore: `
    oncesi once olmadan verilmeden elott* nelkul* yok free none off neg negativ*
    無し なし 前(?!\\p{sc=Han}) 전(?![가-힣]) 없음`,
  thenAfter: 'sonrasi sonra utan(i|a) jalkeen 有り あり 后 後 후(?![가-힣])',
  /** Other events that "before" and "after" can refer to, such as surgery. */
  event: `
    op ops oper* surg* chir* cirug* cirurg* quir* resect* resek* biops* bx rt crt xrt radio* rad srs
    tx treat* therap* chemo* ablat* litt embol* interv* ameliyat mutet* fossa fosse proc* scan
    опер* 手术 手術 术前 术后 術前 術後 术 術 放疗 治疗 治療 수술 치료`,
  /** Other options that "with" and "without" can refer to, such as fat saturation. */
  option: 'fs fat* fett* sat spir spair mt mtc flow* fc moco corr* norm* filt* grasa gras dixon',
  /**
   * Words between a preposition and the agent: "après injection de", "senza mezzo di contrasto".
   */
  filler: `
    de di del do da d l la le el of to von the mezzo medio meio produit product gabe podani* admin* ev
    intraven* substanta srodka введени* внутривен* в 注射 注入 投与 주입 חומר`,
  conjunction: 'and et und y e en och og ve и',
  /** Acquisition terms. A preposition before one of these does not refer to it. */
  technical: `
    t wi ax axi axial* axiale assiale tra trans* trace sag sagit* cor coron* obl* se tse fse gre ge ffe
    tfe fl tfl flash fspgr spgr mprage mp rage mpr bravo vibe space cube vista ir flair iso vol*
    thin brain head nav* stealth mm p ns nd rpt repeat acq run rec reg image img scans? mri? nii
    axiaal tse?fs multi* echo sense cs dyn* delay* late spin tumou?r neuronav* navi* brainlab ml
    扫描 轴位 横断位 横断 矢状位 矢状断 冠状位 冠状断 前額断 水平断 头颅 颅脑 頭部 薄层`,
} as const

export type WordKind = keyof typeof vocabulary
