autocmd BufNewFile,BufRead *.aeth setfiletype aether
