if vim.g.loaded_fixwright then
  return
end
vim.g.loaded_fixwright = true

if vim.fn.has('nvim-0.11') == 0 then
  vim.notify('fixwright needs Neovim 0.11 or later.', vim.log.levels.WARN)
  return
end

vim.api.nvim_create_user_command('Fixwright', function(call)
  require('fixwright.commands').run(call.fargs, call.range > 0 and { first = call.line1, last = call.line2 } or nil)
end, {
  nargs = '*',
  range = true,
  desc = 'Plan, preview, apply and undo fixes',
  complete = function(lead, line, column)
    return require('fixwright.commands').complete(lead, line:sub(1, column))
  end,
})

local group = vim.api.nvim_create_augroup('fixwright', {})

-- vim.lsp.enable() attaches on FileType, and so would miss every file whose type is not detected.
vim.api.nvim_create_autocmd({ 'BufReadPost', 'BufNewFile', 'BufFilePost' }, {
  group = group,
  callback = function(event)
    require('fixwright.lsp.server').attach(event.buf)
  end,
})

vim.api.nvim_create_autocmd('BufWritePost', {
  group = group,
  callback = function(event)
    if event.match == vim.api.nvim_buf_get_name(event.buf) then
      require('fixwright.lsp.buffers').remember_disk(event.buf)
    end
  end,
})

-- A plugin manager may load this file after buffers are open. Attaching is deferred so that its call to setup() comes
-- first.
vim.schedule(function()
  require('fixwright.lsp.server').attach_all()
end)
