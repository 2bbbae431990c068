- programs: [pdftoppm, pdftocairo, pdfimages, pdfseparate, pdftops, ocrmypdf, qpdf, heif-convert, lame]
  system: local files
  otherwise: { does: converts local files, maybe: [B, C], operands: [path, output],
    switches: [-png, -jpeg, -tiff, -svg, -pdf, -gray, -mono, -singlefile, -all, -j, -q, --quiet, --linearize, --decrypt, --deskew, --force-ocr, --skip-text] }

- programs: [pdfunite, pdftk, mutool, cwebp, dwebp, optipng, pngquant, jpegoptim, gifsicle, rsvg-convert, flac]
  system: local files
  otherwise: { does: converts local files, maybe: [B, C], options: { -o: output, --output: output } }

# A setting of Ghostscript's is one word, as in `-sOutputFile=page.png`.
- programs: [gs, gswin64c, gswin32c, ps2pdf]
  system: local files
  otherwise: { does: converts local files, maybe: [B, C], operands: [path], options: { -o: output }, switches: ['-d*', '-r*', '-g*', -q, -f] }

- programs: [pdffonts, antiword, catdoc, soxi, md5sum, sha1sum, sha256sum, shasum, cksum, hexdump, od, readelf, objdump, nm, bean-check]
  system: local files
  otherwise: { does: reads local files, legs: [B] }

- programs: [lp, lpr]
  system: a printer
  otherwise: { does: prints a document, legs: [C], maybe: [B], irreversible: true, operands: [path] }

- programs: [sinfo, squeue, sacct, sstat, sshare, sprio, qstat]
  system: a compute cluster
  otherwise: { does: reads a cluster's jobs and nodes, legs: [B] }

- programs: [scancel, qdel]
  system: a compute cluster
  otherwise: { does: cancels a cluster's jobs, legs: [C], irreversible: true }

- programs: [lpstat, lpq]
  system: a printer
  otherwise: { does: reads a print queue, legs: [B] }
