name: outliers-course
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11
  - beautifulsoup4>=4.12
  - ipywidgets>=8.1
  - jinja2>=3.1
  - joblib>=1.4
  - jupyter_server>=2.14
  - jupyterlab>=4.2
  - matplotlib-base>=3.10.7
  - mistune>=3
  - nbformat>=5.10
  - numpy>=2.0
  - openpyxl>=3.1
  - pandas>=3.0
  - psutil>=6
  - scikit-learn>=1.9,<1.10
  - scipy>=1.13
  - seaborn-base>=0.13.2
  - statsmodels>=0.14.6
  - threadpoolctl>=3.2
  - tqdm>=4.66
  # for pytest
  - nbval>=0.11
  - pytest>=8
  - pytest-xdist>=3.5
  - pip
  - pip:
      - python-calamine>=0.12 # newer than conda-forge has
      - -e .
