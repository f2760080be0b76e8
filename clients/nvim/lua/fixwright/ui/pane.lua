-- Shows read-only text in the preview window, without moving the cursor out of the code.
local M = {}

---@param name string
---@return integer? window
function M.window(name)
  return vim.iter(vim.api.nvim_list_wins()):find(function(window)
    return vim.api.nvim_buf_get_name(vim.api.nvim_win_get_buf(window)) == 'fixwright://' .. name
  end)
end

---@param name string
function M.close(name)
  local window = M.window(name)
  if window then
    vim.api.nvim_buf_delete(vim.api.nvim_win_get_buf(window), { force = true })
  end
end

---Moves the cursor into a pane, and calls `on_leave` when the user closes or leaves it.
---@param name string
---@param on_leave fun()
function M.visit(name, on_leave)
  local window = M.window(name)
  if not window then
    return on_leave()
  end
  vim.api.nvim_set_current_win(window)
  vim.api.nvim_create_autocmd('BufLeave', { buffer = 0, once = true, callback = vim.schedule_wrap(on_leave) })
end

---@param name string
---@param title string
---@param lines string[]
---@param filetype string
---@return integer window
function M.show(name, title, lines, filetype)
  M.close(name)
  vim.cmd('silent! pclose')
  local buffer = vim.api.nvim_create_buf(false, true)
  vim.api.nvim_buf_set_name(buffer, 'fixwright://' .. name)
  vim.api.nvim_buf_set_lines(buffer, 0, -1, true, lines)
  vim.bo[buffer].modifiable = false
  vim.bo[buffer].bufhidden = 'wipe'
  vim.bo[buffer].filetype = filetype
  vim.keymap.set('n', 'q', '<Cmd>close<CR>', { buffer = buffer, desc = 'Close' })

  local height = math.min(#lines + 1, math.floor(vim.o.lines / 2))
  local window = vim.api.nvim_open_win(buffer, false, { split = 'above', win = -1, height = height })
  vim.wo[window].previewwindow = true
  -- The title comes from a report, and a window bar would evaluate `%{...}` in it.
  vim.wo[window][0].winbar = vim.fn.strtrans(title):gsub('%%', '%%%%') .. '%=CTRL-W z closes'
  -- A prompt may follow at once, and would block the redraw.
  vim.cmd.redraw()
  return window
end

return M
