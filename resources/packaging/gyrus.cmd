@echo off
rem The command line of the installed app, run by the Node inside Electron.
setlocal
set ELECTRON_RUN_AS_NODE=1
"%~dp0..\..\Gyrus.exe" "%~dp0..\app.asar.unpacked\out\main\cli.js" %*
exit /b %errorlevel%
