id: xengine_fft
label: FFT (xengine)
category: '[xengine]/Accelerated'  # `make table` sets it from the study of: fft_forward fft_reverse
flags: [python]
file_format: 1
parameters:
- {id: form, label: Direction, dtype: enum, default: 'fft_forward', options: ['fft_forward', 'fft_reverse']}
- {id: size, label: Size, dtype: int, default: '1024'}
- {id: window, label: Window, dtype: enum, default: 'none', options: ['none', 'rectangular', 'hamming', 'hann', 'blackman', 'blackman_harris', 'kaiser']}
- {id: beta, label: Beta, dtype: real, default: '6.76', hide: "${ 'none' if window == 'kaiser' else 'all' }"}
- {id: shift, label: Shift, dtype: enum, default: '0', options: ['0', '1']}
- {id: device, label: Device, dtype: string, default: 'auto', options: ['auto', 'cpu', 'cuda:0', 'cuda:1', 'opencl:0', 'opencl:1']}
inputs:
- {domain: stream, dtype: "complex"}
outputs:
- {domain: stream, dtype: "complex"}
templates:
  imports: import xengine
  make: >-
    xengine.block('${form}', device=${device}, size=${size}, window='${window}', beta=${beta}, shift='${shift}')
  callbacks:
  - >-
    set({'beta': ${beta}})
