id: xengine_rrc_filter
label: Root Raised Cosine Filter (xengine)
category: '[xengine]/Accelerated'  # `make table` sets it from the study of: fir_filter fft_filter
flags: [python]
file_format: 1
parameters:
- {id: form, label: Form, dtype: enum, default: 'fir_filter', options: ['fir_filter', 'fft_filter']}
- {id: type, label: Type, dtype: enum, default: 'complex', options: ['complex', 'float'], hide: "part"}
- {id: decimation, label: Decimation, dtype: int, default: '1'}
- {id: gain, label: Gain, dtype: real, default: '1'}
- {id: samp_rate, label: Sample rate, dtype: real, default: 'samp_rate'}
- {id: symbol_rate, label: Symbol rate, dtype: real, default: 'samp_rate / 4'}
- {id: alpha, label: Alpha, dtype: real, default: '0.35'}
- {id: ntaps, label: Taps, dtype: int, default: '45'}
- {id: device, label: Device, dtype: string, default: 'auto', options: ['auto', 'cpu', 'cuda:0', 'cuda:1', 'opencl:0', 'opencl:1']}
inputs:
- {domain: stream, dtype: "${type}"}
outputs:
- {domain: stream, dtype: "${type}"}
templates:
  imports: import xengine
  make: >-
    xengine.block('${form}', device=${device}, design='rrc', type='${type}', decimation=${decimation}, gain=${gain}, samp_rate=${samp_rate}, symbol_rate=${symbol_rate}, alpha=${alpha}, ntaps=${ntaps})
  callbacks:
  - >-
    set({'gain': ${gain}, 'samp_rate': ${samp_rate}, 'symbol_rate': ${symbol_rate}, 'alpha': ${alpha}, 'ntaps': ${ntaps}})
