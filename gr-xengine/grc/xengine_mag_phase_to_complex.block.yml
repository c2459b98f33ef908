id: xengine_mag_phase_to_complex
label: Mag Phase to Complex (xengine)
category: '[xengine]/Accelerated'  # `make table` sets it from the study of: mag_phase_to_complex
flags: [python]
file_format: 1
parameters:
- {id: device, label: Device, dtype: string, default: 'auto', options: ['auto', 'cpu', 'cuda:0', 'cuda:1', 'opencl:0', 'opencl:1']}
inputs:
- {domain: stream, dtype: "float", label: mag}
- {domain: stream, dtype: "float", label: phase}
outputs:
- {domain: stream, dtype: "complex"}
templates:
  imports: import xengine
  make: >-
    xengine.block('mag_phase_to_complex', device=${device})
