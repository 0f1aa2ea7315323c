import protobuf from 'protobufjs'

/** The fields of ONNX's messages that Gyrus writes, under their numbers in the specification. */
const messages = `
  syntax = "proto2";
  message Model {
    optional int64 irVersion = 1; optional string producerName = 2; optional string docString = 6;
    optional Graph graph = 7; repeated OperatorSet opsetImport = 8; repeated Property metadata = 14;
  }
  message OperatorSet { optional string domain = 1; optional int64 version = 2; }
  message Property { optional string key = 1; optional string value = 2; }
  message Graph {
    repeated Node node = 1; optional string name = 2; repeated Tensor initializer = 5;
    repeated Port input = 11; repeated Port output = 12;
  }
  message Node {
    repeated string input = 1; repeated string output = 2; optional string opType = 4;
    repeated Attribute attribute = 5; optional string domain = 7;
  }
  message Attribute {
    optional string name = 1; optional int64 i = 3; optional bytes s = 4; optional Tensor t = 5;
    repeated int64 ints = 8; repeated bytes strings = 9; optional int32 type = 20;
  }
  message Tensor {
    repeated int64 dims = 1; optional int32 dataType = 2; repeated int64 int64Data = 7 [packed = true];
    optional string name = 8; repeated double doubleData = 10 [packed = true];
  }
  message Port { optional string name = 1; optional Type type = 2; }
  message Type { optional TensorType tensorType = 1; }
  message TensorType { optional int32 elemType = 1; optional Shape shape = 2; }
  message Shape { repeated Dimension dim = 1; }
  message Dimension { optional int64 value = 1; optional string param = 2; }
`

const elementTypes = { float: 1, int64: 7, bool: 9, double: 11 } as const

/** The name of a tensor in the graph. */
export type Value = string

export type Attribute =
  | number
  | string
  | { readonly ints: readonly number[] }
  | { readonly strings: readonly string[] }
  | { readonly doubles: readonly number[] }

function doubleTensor(values: readonly number[], dims: readonly number[]): object {
  return { dims, dataType: elementTypes.double, doubleData: values }
}

function attributeOf([name, value]: [string, Attribute]): object {
  if (typeof value === 'number') return { name, type: 2, i: value }
  if (typeof value === 'string') return { name, type: 3, s: Buffer.from(value) }
  if ('ints' in value) return { name, type: 7, ints: value.ints }
  if ('doubles' in value)
    return { name, type: 4, t: doubleTensor(value.doubles, [value.doubles.length]) }
  return { name, type: 8, strings: value.strings.map((text) => Buffer.from(text)) }
}

/** A tensor with one row for each predicted row. */
function port(name: string, elemType: number, width?: number): object {
  const dim = [{ param: 'rows' }, ...(width === undefined ? [] : [{ value: width }])]
  return { name, type: { tensorType: { elemType, shape: { dim } } } }
}

/** Builds an ONNX model. All arithmetic is in float64, so that thresholds fall as they do in Gyrus. */
export class Graph {
  private readonly nodes: object[] = []
  private readonly constants: object[] = []
  private readonly inputs = new Map<string, object>()
  private readonly outputs: object[] = []

  input(name: string, type: keyof typeof elementTypes, width?: number): Value {
    this.inputs.set(name, port(name, elementTypes[type], width))
    return name
  }

  output(name: string, value: Value, width: number): void {
    this.nodes.push({ opType: 'Identity', input: [value], output: [name] })
    this.outputs.push(port(name, elementTypes.double, width))
  }

  private constant(tensor: object): Value {
    const name = `constant${this.constants.length}`
    this.constants.push({ ...tensor, name })
    return name
  }

  scalar(value: number): Value {
    return this.constant(doubleTensor([value], []))
  }

  vector(values: readonly number[]): Value {
    return this.constant(doubleTensor(values, [values.length]))
  }

  matrix(rows: readonly (readonly number[])[]): Value {
    return this.constant(doubleTensor(rows.flat(), [rows.length, rows[0].length]))
  }

  integers(values: readonly number[]): Value {
    return this.constant({ dims: [values.length], dataType: elementTypes.int64, int64Data: values })
  }

  /** Adds an operator, and returns the last of its `results`. */
  apply(
    opType: string,
    input: readonly Value[],
    attributes: Readonly<Record<string, Attribute>> = {},
    results = 1,
  ): Value {
    const output = Array.from({ length: results }, (_, i) => `${opType}${this.nodes.length}_${i}`)
    const domain = opType.startsWith('TreeEnsemble') ? 'ai.onnx.ml' : ''
    this.nodes.push({
      opType,
      domain,
      input,
      output,
      attribute: Object.entries(attributes).map(attributeOf),
    })
    return output[results - 1]
  }

  cast(value: Value, type: keyof typeof elementTypes): Value {
    return this.apply('Cast', [value], { to: elementTypes[type] })
  }

  columns(table: Value, places: readonly number[]): Value {
    return this.apply('Gather', [table, this.integers(places)], { axis: 1 })
  }

  /** `weights` has a row for each column of the result. */
  affine(
    table: Value,
    weights: readonly (readonly number[])[],
    intercepts: readonly number[],
  ): Value {
    const transposed = this.apply('Transpose', [this.matrix(weights)])
    return this.apply('Add', [this.apply('MatMul', [table, transposed]), this.vector(intercepts)])
  }

  sum(value: Value, axis: number, keepAxis = false): Value {
    return this.apply('ReduceSum', [value, this.integers([axis])], { keepdims: Number(keepAxis) })
  }

  encode(docString: string, metadata: Readonly<Record<string, unknown>>): Uint8Array {
    const { nodes: node, constants: initializer, outputs: output } = this
    const input = [...this.inputs.values()]
    const model = {
      irVersion: 8,
      producerName: 'Gyrus',
      docString,
      opsetImport: [
        { domain: '', version: 17 },
        { domain: 'ai.onnx.ml', version: 3 },
      ],
      metadata: Object.entries(metadata).map(([key, value]) => ({
        key,
        value: JSON.stringify(value),
      })),
      graph: { name: 'pipeline', node, initializer, input, output },
    }
    return protobuf.parse(messages).root.lookupType('Model').encode(model).finish()
  }
}
