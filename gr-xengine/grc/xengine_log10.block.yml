id: xengine_log10
label: Log10 (xengine)
category: '[xengine]/Accelerated'  # `make table` sets it from the study of: log10
flags: [python]
file_format: 1
parameters:
- {id: n, label: n, dtype: real, default: '1'}
- {id: k, label: k, dtype: real, default: '0'}
- {id: device, label: Device, dtype: string, default: 'auto', options: ['auto', 'cpu', 'cuda:0', 'cuda:1', 'opencl:0', 'opencl:1']}
inputs:
- {domain: stream, dtype: "float"}
outputs:
- {domain: stream, dtype: "float"}
templates:
  imports: import xengine
  make: >-
    xengine.block('log10', device=${device}, n=${n}, k=${k})
  callbacks:
  - >-
    set({'n': ${n}, 'k': ${k}})
