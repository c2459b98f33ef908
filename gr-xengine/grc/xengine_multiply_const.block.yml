id: xengine_multiply_const
label: Multiply Const (xengine)
category: '[xengine]/Accelerated'  # `make table` sets it from the study of: multiply_const
flags: [python]
file_format: 1
parameters:
- {id: type, label: Type, dtype: enum, default: 'complex', options: ['complex', 'float'], hide: "part"}
- {id: re, label: Real part, dtype: real, default: '1'}
- {id: im, label: Imaginary part, dtype: real, default: '0'}
- {id: device, label: Device, dtype: string, default: 'auto', options: ['auto', 'cpu', 'cuda:0', 'cuda:1', 'opencl:0', 'opencl:1']}
inputs:
- {domain: stream, dtype: "${type}"}
outputs:
- {domain: stream, dtype: "${type}"}
templates:
  imports: import xengine
  make: >-
    xengine.block('multiply_const', device=${device}, type='${type}', re=${re}, im=${im})
  callbacks:
  - >-
    set({'re': ${re}, 'im': ${im}})
