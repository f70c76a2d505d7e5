import { debPackage } from '../fixtures/deb'
import type { Files } from '../fixtures/files'
import { hipLibrary } from '../fixtures/hip'

export const FFT_HEADER = `#include <hip/hip_runtime_api.h>
typedef struct { int length; int batch; } rocfft_plan;
int rocfft_setup(rocfft_plan *plan, hipExtent *extent);
int rocfft_run(int steps);
`
export const HIP_HEADER = `typedef struct { int width; int height; } hipExtent;
int hipMalloc3D(hipExtent extent);
`

export const fftLibrary = (
  exports = ['rocfft_setup', 'rocfft_run', 'rocfft_internal'],
  soname = 'librocfft.so.0',
): Buffer => hipLibrary({ soname, exports })
export const hipRuntime = (): Buffer => hipLibrary({ soname: 'libamdhip64.so.6', exports: ['hipMalloc3D'] })

const deb = (name: string, version: string, files: Files, fields = {}): Files => ({
  [`${name}.deb`]: debPackage({ name, version, files, fields }),
})

export interface Changes {
  depends?: string[]
  fft?: string
  hip?: string
  library?: Buffer
  /** More files of librocfft-dev. */
  headers?: Files
}

/** rocFFT and the HIP whose header it includes, each as a library package and a development package. */
export function typedRelease(version: string, changes: Changes = {}): Files {
  const { fft = FFT_HEADER, hip = HIP_HEADER, library = fftLibrary(), headers } = changes
  return {
    ...deb('librocfft0', version, { 'usr/lib/librocfft.so.0.1': library }),
    ...deb(
      'librocfft-dev',
      version,
      { 'usr/include/rocfft/rocfft.h': fft, ...headers },
      { Depends: ['libamdhip64-dev', ...(changes.depends ?? [])].join(', ') },
    ),
    ...deb('libamdhip64-6', version, { 'usr/lib/libamdhip64.so.6': hipRuntime() }),
    ...deb('libamdhip64-dev', version, { 'usr/include/hip/hip_runtime_api.h': hip }),
  }
}

export const grown = (header: string): string => header.replace('{ int', '{ long first; int')
