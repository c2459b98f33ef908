id: xengine_costas
label: Costas Loop (xengine)
category: '[xengine]/Enabled'  # `make table` sets it from the study of: costas
flags: [python]
file_format: 1
parameters:
- {id: order, label: Order, dtype: enum, default: '2', options: ['2', '4']}
- {id: loop_bw, label: Loop bandwidth, dtype: real, default: '0.0628'}
- {id: streams, label: Interleaved streams, dtype: int, default: '1', hide: "part"}
- {id: device, label: Device, dtype: string, default: 'auto', options: ['auto', 'cpu', 'cuda:0', 'cuda:1', 'opencl:0', 'opencl:1']}
inputs:
- {domain: stream, dtype: "complex"}
outputs:
- {domain: stream, dtype: "complex"}
templates:
  imports: import xengine
  make: >-
    xengine.block('costas', device=${device}, order='${order}', loop_bw=${loop_bw}, streams=${streams})
  callbacks:
  - >-
    set({'loop_bw': ${loop_bw}})
