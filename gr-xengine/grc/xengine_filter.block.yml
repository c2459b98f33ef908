id: xengine_filter
label: Filter (xengine)
category: '[xengine]/Accelerated'  # `make table` sets it from the study of: fir_filter fft_filter
flags: [python]
file_format: 1
parameters:
- {id: form, label: Form, dtype: enum, default: 'fir_filter', options: ['fir_filter', 'fft_filter']}
- {id: type, label: Type, dtype: enum, default: 'complex', options: ['complex', 'float'], hide: "part"}
- {id: taps, label: Tap type, dtype: enum, default: 'float', options: ['float', 'complex'], hide: "part"}
- {id: values, label: Taps, dtype: raw, default: '[1]'}
- {id: decimation, label: Decimation, dtype: int, default: '1'}
- {id: device, label: Device, dtype: string, default: 'auto', options: ['auto', 'cpu', 'cuda:0', 'cuda:1', 'opencl:0', 'opencl:1']}
inputs:
- {domain: stream, dtype: "${type}"}
outputs:
- {domain: stream, dtype: "${ 'complex' if taps == 'complex' else type }"}
templates:
  imports: import xengine
  make: >-
    xengine.block('${form}', device=${device}, type='${type}', taps='${taps}', values=${'[*map(complex, %s)]' % values if taps == 'complex' else values}, decimation=${decimation})
  callbacks:
  - set_taps(${values})
