id: xengine_quadrature_demod
label: Quadrature Demod (xengine)
category: '[xengine]/Accelerated'  # `make table` sets it from the study of: quadrature_demod
flags: [python]
file_format: 1
parameters:
- {id: gain, label: Gain, dtype: real, default: '1'}
- {id: device, label: Device, dtype: string, default: 'auto', options: ['auto', 'cpu', 'cuda:0', 'cuda:1', 'opencl:0', 'opencl:1']}
inputs:
- {domain: stream, dtype: "complex"}
outputs:
- {domain: stream, dtype: "float"}
templates:
  imports: import xengine
  make: >-
    xengine.block('quadrature_demod', device=${device}, gain=${gain})
  callbacks:
  - >-
    set({'gain': ${gain}})
