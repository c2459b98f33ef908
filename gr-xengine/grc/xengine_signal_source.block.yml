id: xengine_signal_source
label: Signal Source (xengine)
category: '[xengine]/Accelerated'  # `make table` sets it from the study of: signal_source
flags: [python]
file_format: 1
parameters:
- {id: type, label: Type, dtype: enum, default: 'complex', options: ['complex', 'float'], hide: "part"}
- {id: waveform, label: Waveform, dtype: enum, default: 'cos', options: ['cos', 'sin']}
- {id: samp_rate, label: Sample rate, dtype: real, default: 'samp_rate'}
- {id: freq, label: Frequency, dtype: real, default: '1000'}
- {id: amplitude, label: Amplitude, dtype: real, default: '1'}
- {id: device, label: Device, dtype: string, default: 'auto', options: ['auto', 'cpu', 'cuda:0', 'cuda:1', 'opencl:0', 'opencl:1']}
outputs:
- {domain: stream, dtype: "${type}"}
templates:
  imports: import xengine
  make: >-
    xengine.block('signal_source', device=${device}, type='${type}', waveform='${waveform}', samp_rate=${samp_rate}, freq=${freq}, amplitude=${amplitude})
  callbacks:
  - >-
    set({'samp_rate': ${samp_rate}, 'freq': ${freq}, 'amplitude': ${amplitude}})
