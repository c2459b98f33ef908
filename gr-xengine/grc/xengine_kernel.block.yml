id: xengine_kernel
label: OpenCL Kernel (xengine)
category: '[xengine]/Enabled'  # `make table` sets it from the study of: none
flags: [python]
file_format: 1
parameters:
- {id: file, label: File, dtype: file_open, default: ''}
- {id: function, label: Function, dtype: string, default: ''}
- {id: type, label: Type, dtype: enum, default: 'complex', options: ['complex', 'float', 'int'], hide: "part"}
- {id: inputs, label: Inputs, dtype: int, default: '1', options: ['1', '2'], hide: "part"}
- {id: device, label: Device, dtype: string, default: 'auto', options: ['auto', 'cpu', 'cuda:0', 'cuda:1', 'opencl:0', 'opencl:1']}
inputs:
- {domain: stream, dtype: "${type}", multiplicity: "${inputs}"}
outputs:
- {domain: stream, dtype: "${type}"}
templates:
  imports: import xengine
  make: >-
    xengine.block('kernel', device=${device}, file=${file}, name=${function}, type='${type}', inputs=${inputs})
