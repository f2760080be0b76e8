-- The server's messages and the output of checks, for :Fixwright log.
local M = {}

local max_lines = 10000

---@type string[]
local lines = {}

---@param text string
function M.add(text)
  vim.list_extend(lines, vim.split(os.date('%H:%M:%S ') .. text, '\r?\n', { trimempty = true }))
  if #lines > 2 * max_lines then
    lines = vim.list_slice(lines, #lines - max_lines + 1)
  end
end

function M.show()
  local shown = #lines > 0 and lines or { 'Nothing has been logged yet.' }
  local window = require('fixwright.ui.pane').show('log', 'fixwright log', shown, '')
  vim.api.nvim_set_current_win(window)
  vim.api.nvim_win_set_cursor(window, { #shown, 0 })
end

return M
