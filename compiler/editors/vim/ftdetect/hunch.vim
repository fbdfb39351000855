autocmd BufNewFile,BufRead *.hunch set filetype=hunch
