import { isUtf8 } from 'node:buffer'

/** The encodings of DICOM's character sets, by their ISO-IR number or name (PS3.3 C.12.1.1.2). */
const encodings: Readonly<Record<string, string>> = {
  100: 'iso-8859-1',
  101: 'iso-8859-2',
  109: 'iso-8859-3',
  110: 'iso-8859-4',
  144: 'iso-8859-5',
  127: 'iso-8859-6',
  126: 'iso-8859-7',
  138: 'iso-8859-8',
  148: 'iso-8859-9',
  203: 'iso-8859-15',
  166: 'windows-874',
  13: 'shift_jis',
  149: 'euc-kr',
  58: 'gbk',
  192: 'utf-8',
  GB18030: 'gb18030',
  GBK: 'gbk',
  GB2312: 'gbk',
}

/** The ISO 2022 escape sequences that choose a set for the bytes above 127, with its number. */
const upperSets: Readonly<Record<string, number>> = {
  '-A': 100,
  '-B': 101,
  '-C': 109,
  '-D': 110,
  '-L': 144,
  '-G': 127,
  '-F': 126,
  '-H': 138,
  '-M': 148,
  '-b': 203,
  '-T': 166,
  ')I': 13,
  '$)C': 149,
  '$)A': 58,
}

/**
 * The two kanji sets are EUC-JP with the top bit cleared. EUC-JP adds a prefix byte to the second
 * set.
 */
const kanjiPrefixes: Readonly<Record<string, readonly number[]>> = { $B: [], '$(D': [0x8f] }

const escape = '\x1b'

function decodeKanji(bytes: Buffer, prefix: readonly number[]): string {
  const eucJp = [...bytes].flatMap((byte, at) => [...(at % 2 === 0 ? prefix : []), byte | 0x80])
  return new TextDecoder('euc-jp').decode(Uint8Array.from(eucJp))
}

/** Text in the character sets that a file declares in Specific Character Set. */
export function decodeText(bytes: Buffer, characterSets: string): string {
  const raw = bytes.toString('latin1')
  const declared = characterSets
    .split('\\')
    .map((term) => encodings[term.replace(/^\s*ISO[ _](2022 )?IR[ _]?/, '').trim()])
  let encoding = declared.find(Boolean) ?? encodings[100]
  // Many programs write UTF-8 and declare Latin-1 or nothing. Real Latin-1 is almost never valid UTF-8.
  if (encoding === encodings[100] && !raw.includes(escape) && isUtf8(bytes)) return bytes.toString()
  return raw
    .split(escape)
    .map((part, index) => {
      const [sequence = ''] = (index > 0 && /^[ -/]*[0-~]/.exec(part)) || []
      const text = Buffer.from(part.slice(sequence.length), 'latin1')
      if (sequence in kanjiPrefixes) return decodeKanji(text, kanjiPrefixes[sequence])
      if (sequence in upperSets) encoding = encodings[upperSets[sequence]]
      return new TextDecoder(encoding).decode(text)
    })
    .join('')
}
