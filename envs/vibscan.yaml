# For `--sdm conda`: the libraries of pyproject.toml, which a test holds this list to. The scripts
# take vibscan and Snakemake themselves from the installation that runs the workflow.
channels:
  - conda-forge
dependencies:
  - python>=3.11,<3.14
  - pip
  - pip:
      - catboost>=1.2
      - filelock>=3.20
      - h5py>=3.11
      - lvm-read>=1.26
      - matplotlib>=3.9
      - nptdms>=1.9
      - numpy>=2.2,<2.6
      - pandas>=2.3
      - platformdirs>=4
      - psutil>=6
      - pydantic>=2.12
      - pygad>=3.5
      - pypardiso==0.4.7; sys_platform != 'darwin' and (platform_machine == 'x86_64' or platform_machine == 'AMD64')
      - python-calamine>=0.12
      - pyyaml>=6
      - scikit-learn>=1.9,<1.10
      - scipy>=1.15
      - tensorflow-cpu>=2.19; sys_platform == 'linux' and platform_machine == 'x86_64'
      - tensorflow>=2.19; sys_platform != 'linux' or platform_machine != 'x86_64'
      - threadpoolctl>=3.5
      - tqdm>=4.66
      - xgboost-cpu>=3; sys_platform == 'linux'
      - xgboost>=3; sys_platform != 'linux'
      - zarr>=3.1
