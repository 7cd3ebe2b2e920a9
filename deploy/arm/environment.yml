# What builds for Arm, and runs the result, on an x86 machine.
name: saccade-arm
channels:
  - conda-forge
  - nodefaults
dependencies:
  - ccache=4
  - clang-22
  - cmake=4
  - lld=22
  - llvm-tools-22
  - ninja=1
  - patchelf
  - pkg-config
  - qemu-execve-aarch64=10
