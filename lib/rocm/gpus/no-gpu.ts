/** Why ROCm sees no GPU, as far as the output of rocminfo tells. */
export interface NoGpu {
  message: string
  /** The likeliest first. */
  causes: { cause: string; remedy: string }[]
}

export const CAUSES = {
  groups: {
    cause: 'Your user has no access to /dev/kfd or the render device.',
    remedy: 'Add your user to the render and video groups (sudo usermod -aG render,video $USER), and log in again.',
  },
  container: {
    cause: 'A container was not given the GPU.',
    remedy: 'Start the container with --device /dev/kfd --device /dev/dri.',
  },
  hidden: { cause: 'ROCR_VISIBLE_DEVICES hides the GPU.', remedy: 'Unset ROCR_VISIBLE_DEVICES.' },
  driver: {
    cause: 'The amdgpu driver is not loaded, or did not take the GPU.',
    remedy: 'Run sudo modprobe amdgpu, and read sudo dmesg for what amdgpu and kfd say of the GPU.',
  },
  runtime: {
    cause: 'The runtime does not know the GPU, or the one that HSA_OVERRIDE_GFX_VERSION names.',
    remedy: 'Unset HSA_OVERRIDE_GFX_VERSION, or else get a ROCm that is newer than the GPU.',
  },
  polaris: {
    cause: 'A Polaris or older card, such as an RX 580, stops a newer ROCr for all GPUs.',
    remedy: 'Use ROCm 6.4 or older, or take that card out.',
  },
  dxgDetection: {
    cause: 'On WSL, ROCm before 7.13 looks for /dev/dxg only if it is told to.',
    remedy: 'Set HSA_ENABLE_DXG_DETECTION=1.',
  },
  dxgRuntime: {
    cause: 'On WSL, the runtime reaches the GPU only through librocdxg.',
    remedy: "Install librocdxg, a ROCr that opens it, and AMD's Windows driver for WSL.",
  },
} satisfies Record<string, NoGpu['causes'][number]>

function because(reason: string, ...causes: (keyof typeof CAUSES)[]): NoGpu {
  return { message: `ROCm sees no GPU: ${reason}.`, causes: causes.map((cause) => CAUSES[cause]) }
}

export const NO_AGENT = because('rocminfo lists no GPU agent', 'groups', 'container', 'hidden', 'driver', 'runtime')

export const ON_WSL = /WSL environment detected/

/** What rocminfo prints in place of its agents. The first that matches tells most, since one failure leads to the next. */
const FAILURES: [RegExp, NoGpu][] = [
  [ON_WSL, because('rocminfo finds none on WSL', 'dxgDetection', 'dxgRuntime')],
  [/deprecated doorbell type/, because('the runtime refused an old card', 'polaris')],
  [/ROCk module is NOT/, because("the kernel's driver is not loaded", 'driver')],
  [/open \/dev\/kfd read-write: Permission denied/, because('rocminfo may not open /dev/kfd', 'groups')],
  [/open \/dev\/kfd read-write/, because('rocminfo cannot open /dev/kfd', 'container', 'driver')],
  [/HSA_STATUS_ERROR: A generic error/, because('the runtime did not start', 'polaris', 'runtime')],
  [/hsa api call failure|hsa_init Failed/, because('the runtime did not start', 'groups', 'container', 'runtime')],
]

export function failureIn(text: string): NoGpu | null {
  return FAILURES.find(([pattern]) => pattern.test(text))?.[1] ?? null
}
