"""The workloads in other tools, each on one core and in double precision. workloads/README.md defines them."""

import os

# Thread pools size themselves on import, so this comes before any other.
os.environ |= {f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL", "NUMBA")}
os.environ |= {"JAX_PLATFORMS": "cpu", "JAX_ENABLE_X64": "1"}
os.environ["XLA_FLAGS"] = f"--xla_cpu_multi_thread_eigen=false {os.environ.get('XLA_FLAGS', '')}"
os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
