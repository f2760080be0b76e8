-- :Fixwright show: an open finding's description, a fixed one's commit, or a dismissed one's reason.
local choice = require('fixwright.commands.choice')

local M = {}

---@param client vim.lsp.Client
---@param mark fixwright.Mark
---@return boolean shown
local function show_hover(client, mark)
  local params = { textDocument = { uri = mark.uri }, position = mark.range.start }
  local answer = client:request_sync('textDocument/hover', params, 10000)
  if not (answer and answer.result) then
    return false
  end
  local lines = vim.split(answer.result.contents.value, '\r?\n')
  vim.list_extend(lines, mark.url and { '', vim.fn.strtrans(mark.url) } or {})
  vim.lsp.util.open_floating_preview(lines, '', { focus_id = 'fixwright', max_width = 80 })
  return true
end

---@param client vim.lsp.Client
---@param id string
function M.show(client, id)
  local mark = require('fixwright.lsp.diagnostics').find(client, id)
  if mark and show_hover(client, mark) then
    return
  end
  local finding = choice.listed(client, id)
  if finding and finding.status == 'fixed' then
    require('fixwright.lsp.server').execute(client, 'showCommit', { id = id })
  elseif finding then
    vim.notify(require('fixwright.lsp.findings').describe(finding))
  end
end

return M
