"""`python run.py build`: a folder that runs with no Python, made with PyInstaller."""
