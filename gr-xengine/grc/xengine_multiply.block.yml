id: xengine_multiply
label: Multiply (xengine)
category: '[xengine]/Accelerated'  # `make table` sets it from the study of: multiply
flags: [python]
file_format: 1
parameters:
- {id: type, label: Type, dtype: enum, default: 'complex', options: ['complex', 'float'], hide: "part"}
- {id: device, label: Device, dtype: string, default: 'auto', options: ['auto', 'cpu', 'cuda:0', 'cuda:1', 'opencl:0', 'opencl:1']}
inputs:
- {domain: stream, dtype: "${type}"}
- {domain: stream, dtype: "${type}"}
outputs:
- {domain: stream, dtype: "${type}"}
templates:
  imports: import xengine
  make: >-
    xengine.block('multiply', device=${device}, type='${type}')
