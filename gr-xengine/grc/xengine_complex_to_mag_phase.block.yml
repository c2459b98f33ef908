id: xengine_complex_to_mag_phase
label: Complex to Mag Phase (xengine)
category: '[xengine]/Accelerated'  # `make table` sets it from the study of: complex_to_mag_phase
flags: [python]
file_format: 1
parameters:
- {id: device, label: Device, dtype: string, default: 'auto', options: ['auto', 'cpu', 'cuda:0', 'cuda:1', 'opencl:0', 'opencl:1']}
inputs:
- {domain: stream, dtype: "complex"}
outputs:
- {domain: stream, dtype: "float", label: mag}
- {domain: stream, dtype: "float", label: phase}
templates:
  imports: import xengine
  make: >-
    xengine.block('complex_to_mag_phase', device=${device})
