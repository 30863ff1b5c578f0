@echo off
rem scripts/run, for Windows.
setlocal
set "root=%~dp0.."
set "venv=%root%\.venv"
if exist "%venv%\Scripts\pip.exe" goto serve

rem The launcher comes with Python from python.org, which is not on the path unless asked to be.
if defined PYTHON goto check
set PYTHON=python
py -3 --version >nul 2>&1
if not errorlevel 1 set PYTHON=py

:check
"%PYTHON%" -c "import sys; sys.exit(sys.version_info < (3, 11))" >nul 2>&1
if errorlevel 1 goto no_python
"%PYTHON%" -m venv "%venv%"
if errorlevel 1 exit /b 1

:serve
"%venv%\Scripts\python.exe" -c "import filecmp, sys; sys.exit(not filecmp.cmp(*sys.argv[1:], False))" "%root%\requirements.txt" "%venv%\requirements.txt" 2>nul
if not errorlevel 1 goto start
echo Installing requirements.txt... 1>&2
"%venv%\Scripts\python.exe" -m pip install --quiet --disable-pip-version-check --requirement "%root%\requirements.txt"
if errorlevel 1 exit /b 1
copy /y "%root%\requirements.txt" "%venv%\requirements.txt" >nul

:start
"%venv%\Scripts\python.exe" "%root%\manage.py" serve %*
exit /b %errorlevel%

:no_python
echo Farledge needs Python 3.11 or newer, from python.org. Set PYTHON if it has another name. 1>&2
exit /b 1
