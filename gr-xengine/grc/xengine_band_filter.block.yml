id: xengine_band_filter
label: Band Pass or Reject Filter (xengine)
category: '[xengine]/Accelerated'  # `make table` sets it from the study of: fir_filter fft_filter
flags: [python]
file_format: 1
parameters:
- {id: design, label: Design, dtype: enum, default: 'band_pass', options: ['band_pass', 'band_reject']}
- {id: form, label: Form, dtype: enum, default: 'fir_filter', options: ['fir_filter', 'fft_filter']}
- {id: type, label: Type, dtype: enum, default: 'complex', options: ['complex', 'float'], hide: "part"}
- {id: decimation, label: Decimation, dtype: int, default: '1'}
- {id: gain, label: Gain, dtype: real, default: '1'}
- {id: samp_rate, label: Sample rate, dtype: real, default: 'samp_rate'}
- {id: low, label: Low edge, dtype: real, default: 'samp_rate / 8'}
- {id: high, label: High edge, dtype: real, default: 'samp_rate / 4'}
- {id: transition, label: Transition width, dtype: real, default: 'samp_rate / 20'}
- {id: window, label: Window, dtype: enum, default: 'hamming', options: ['none', 'rectangular', 'hamming', 'hann', 'blackman', 'blackman_harris', 'kaiser']}
- {id: beta, label: Beta, dtype: real, default: '6.76', hide: "${ 'none' if window == 'kaiser' else 'all' }"}
- {id: device, label: Device, dtype: string, default: 'auto', options: ['auto', 'cpu', 'cuda:0', 'cuda:1', 'opencl:0', 'opencl:1']}
inputs:
- {domain: stream, dtype: "${type}"}
outputs:
- {domain: stream, dtype: "${type}"}
templates:
  imports: import xengine
  make: >-
    xengine.block('${form}', device=${device}, design='${design}', type='${type}', decimation=${decimation}, gain=${gain}, samp_rate=${samp_rate}, low=${low}, high=${high}, transition=${transition}, window='${window}', beta=${beta})
  callbacks:
  - >-
    set({'gain': ${gain}, 'samp_rate': ${samp_rate}, 'low': ${low}, 'high': ${high}, 'transition': ${transition}, 'beta': ${beta}})
