@echo off
rem Starts Lastmove for a classroom. First steps.txt, beside this file, explains it.
setlocal
title Lastmove
set "PROGRAM=%~dp0lastmove.exe"
set "DATA=%USERPROFILE%\Lastmove"
if not defined LASTMOVE_LISTEN set "LASTMOVE_LISTEN=0.0.0.0:7070"

if exist "%PROGRAM%" goto unpacked
echo lastmove.exe is not beside this file. Right-click the zip, choose Extract All, and try again.
goto failed

:unpacked
if not exist "%DATA%\backups" mkdir "%DATA%\backups"
cd /d "%DATA%"
if errorlevel 1 goto failed
echo Your classes and matches are kept in "%DATA%"
rem A backup that fails, as on a full disk, must not cost the lesson.
if exist lastmove.db "%PROGRAM%" backup backups --keep 60
echo Leave this window open. To stop Lastmove, close it.
rem A click in this window pauses whatever prints in it, so the log goes to a file.
set "LOG=%TEMP%\lastmove-%RANDOM%.log"
"%PROGRAM%" serve --open 2>"%LOG%"
if not errorlevel 1 exit /b 0
type "%LOG%"

:failed
echo Lastmove cannot go on here. Is it running in another window?
pause
exit /b 1
