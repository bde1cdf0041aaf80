# What the rules' scripts import. They find the vibscan package beside themselves.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11,<3.14
  - pip
  - pip:
      - numpy>=2.2
      - pandas>=2.3
      - psutil>=6
      - pydantic>=2.9
      - pygad>=3.5
      - pypardiso==0.4.7; sys_platform != 'darwin' and platform_machine == 'x86_64'
      - pyyaml>=6
      - scikit-learn>=1.9,<1.10
      - scipy>=1.15
      - tensorflow>=2.19
      - threadpoolctl>=3.5
      - tqdm>=4.66
      - xgboost>=3
      - zarr>=3.1
