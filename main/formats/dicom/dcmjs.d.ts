/** dcmjs ships no types. These are the parts that Gyrus calls. */
declare module 'dcmjs' {
  export const data: {
    DicomDict: new (meta: object) => { dict: object; write: () => ArrayBuffer }
    DicomMetaDictionary: { denaturalizeDataset: (byKeyword: object) => object }
    Colors: { rgb2DICOMLAB: (rgb: readonly number[]) => number[] }
  }
}
