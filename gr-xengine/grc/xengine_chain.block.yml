id: xengine_chain
label: Chain (xengine)
category: '[xengine]/Accelerated'  # `make table` sets it from the study of: fused_chain
flags: [python]
file_format: 1
parameters:
- {id: file, label: File, dtype: file_open, default: ''}
- {id: in_type, label: Input type, dtype: enum, default: 'complex', options: ['complex', 'float', 'int'], hide: "part"}
- {id: inputs, label: Inputs, dtype: int, default: '1', hide: "part"}
- {id: out_type, label: Output type, dtype: enum, default: 'complex', options: ['complex', 'float', 'int', 'byte'], hide: "part"}
- {id: outputs, label: Outputs, dtype: int, default: '1', hide: "part"}
- {id: device, label: Device, dtype: string, default: 'auto', options: ['auto', 'cpu', 'cuda:0', 'cuda:1', 'opencl:0', 'opencl:1']}
inputs:
- {domain: stream, dtype: "${in_type}", multiplicity: "${inputs}"}
outputs:
- {domain: stream, dtype: "${out_type}", multiplicity: "${outputs}"}
templates:
  imports: import xengine
  make: >-
    xengine.block(${file}, device=${device})
