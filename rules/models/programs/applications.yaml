- programs: [yt-dlp, youtube-dl]
  system: the web
  otherwise:
    does: reads a video or its captions
    legs: [A]
    maybe: [C]
    operands: [url]
    options: { -o: output, --output: output, -P: output, --paths: output }
    switches: [-x, -j, -J, -q, -F, -g, '--no-*', '--write-*', '--dump-*', '--get-*', '--list-*', '--embed-*', --skip-download, --extract-audio, --flat-playlist, --quiet]

- programs: [docker-compose, podman-compose]
  system: Docker
  subcommands:
    - { names: [version, --version], does: checks Docker }
    - { names: [logs], does: reads containers' logs, legs: [A, B] }
    - { names: [ps, ls, images, config, top], does: reads what runs in Docker, legs: [B] }
    - { names: [up, down, start, stop, restart, pull, build, rm, kill], does: changes containers and images, legs: [C] }
  otherwise: { does: changes containers and images, legs: [C], maybe: [A, B] }

- programs: [vercel, netlify, firebase, wrangler, flyctl, heroku]
  system: a cloud account
  subcommands:
    - { names: [deploy, publish, --prod], does: deploys to a cloud account, legs: [C], maybe: [B], irreversible: true }
  otherwise: { does: uses a cloud account, legs: [B], maybe: [A, C] }

# The statement is not read, and each of these can also start a program or load a script.
- programs: [psql, mysql, sqlite3, mongosh, redis-cli]
  system: a database
  otherwise: { does: uses a database, legs: [B], maybe: [A, C] }

- programs: [rmdir, ln]
  system: the host
  otherwise: { does: changes the host, legs: [C], operands: [path] }

- programs: [findmnt, dpkg-query, lsmod, lsb_release, getent, id, who, last, vmstat, iostat, sensors]
  system: the host
  otherwise: { does: reads the host's state, legs: [B] }

- programs: [dpkg, rpm, ip, ifconfig, ipconfig, netsh, net, sysctl, modprobe, ufw]
  system: the host
  subcommands:
    - { names: [add, del, delete, set, flush, start, stop, enable, disable, allow, deny, --install, --remove, --purge], does: changes the host, legs: [C], maybe: [B] }
  otherwise: { does: reads or changes the host's settings, legs: [B], maybe: [C] }

- programs: [findstr]
  system: local files
  otherwise: { does: reads local files, legs: [B] }

- programs: [afplay, aplay, paplay, notify-send]
  system: the desktop
  otherwise: { does: plays a sound or shows a notice }

# These can also save what they say, or play from an address.
- programs: [say, espeak, espeak-ng, ffplay, mpv, mpg123]
  system: the desktop
  otherwise: { does: plays speech or media, maybe: [C] }

- programs: [pbpaste, wl-paste, screencapture, scrot]
  system: the desktop
  otherwise: { does: reads the clipboard or the screen, legs: [B], maybe: [A, C] }

- programs: [pbcopy, wl-copy, clip]
  system: the desktop
  otherwise: { does: writes to the clipboard, legs: [C] }

# A request can also have a language server run a command or a build script.
- programs: [pyright-langserver, basedpyright-langserver, pylsp, jedi-language-server, typescript-language-server, gopls, clangd, rust-analyzer]
  system: local files
  otherwise: { does: reads local source code, legs: [B], maybe: [C] }

# A library can hold shared albums and their comments. Even a query has options that run Python or fill an album.
- programs: [osxphotos]
  system: a photo library
  subcommands:
    - { names: [batch-edit, add-locations, timewarp, sync, push-exif], does: changes photos' metadata, legs: [B, C], maybe: [A] }
    - { names: [import], does: adds photos to the library, legs: [B, C], maybe: [A] }
    - { names: [export, exiftool], does: writes photos to local files, legs: [B, C], maybe: [A], operands: [text, output] }
    - { names: [install, uninstall], does: changes the installed Python packages, legs: [C], maybe: [A, B] }
    - { names: [run], does: runs a Python file, legs: [C], maybe: [A, B], operands: [text, path, text] }
    - { names: [albums, keywords, labels, persons, places, info, list, dump, query], does: reads a photo library, legs: [B], maybe: [A, C] }
  otherwise: { does: uses a photo library, maybe: [A, B, C] }
