" :make checks the model, and lists its errors.
if exists('b:did_ftplugin')
  finish
endif
let b:did_ftplugin = 1

setlocal comments=:# commentstring=#\ %s
setlocal makeprg=hunch\ check\ %:S
setlocal errorformat=%f:%l:%c:\ %trror%m,%f:%l:%c:\ %tote:\ %m

let b:undo_ftplugin = 'setlocal comments< commentstring< makeprg< errorformat<'
