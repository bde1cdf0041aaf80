# What the rules' scripts import. They find the vibscan package beside themselves.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11,<3.14
  - pip
  - pip:
      - h5py>=3.11
      - lvm-read>=1.26
      - matplotlib>=3.9
      - nptdms>=1.9
      - numpy>=2.2
      - pandas>=2.3
      - platformdirs>=4
      - psutil>=6
      - pydantic>=2.12
      - pygad>=3.5
      - pypardiso==0.4.7; sys_platform != 'darwin' and platform_machine == 'x86_64'
      - python-calamine>=0.12
      - pyyaml>=6
      - scikit-learn>=1.9,<1.10
      - scipy>=1.15
      - tensorflow>=2.19
      - threadpoolctl>=3.5
      - tqdm>=4.66
      - xgboost>=3
      - zarr>=3.1
