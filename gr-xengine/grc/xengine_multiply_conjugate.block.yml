id: xengine_multiply_conjugate
label: Multiply Conjugate (xengine)
category: '[xengine]/Accelerated'  # `make table` sets it from the study of: multiply_conjugate
flags: [python]
file_format: 1
parameters:
- {id: device, label: Device, dtype: string, default: 'auto', options: ['auto', 'cpu', 'cuda:0', 'cuda:1', 'opencl:0', 'opencl:1']}
inputs:
- {domain: stream, dtype: "complex"}
- {domain: stream, dtype: "complex"}
outputs:
- {domain: stream, dtype: "complex"}
templates:
  imports: import xengine
  make: >-
    xengine.block('multiply_conjugate', device=${device})
