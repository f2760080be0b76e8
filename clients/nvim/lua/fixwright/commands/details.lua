-- :Fixwright show displays an open finding's description, a fixed finding's commit, or a dismissal's reason.
local choice = require('fixwright.commands.choice')
local findings = require('fixwright.lsp.findings')
local server = require('fixwright.lsp.server')

local M = {}

---@param client vim.lsp.Client
---@param published fixwright.PublishedFinding
---@return boolean shown
local function show_hover(client, published)
  local params = { textDocument = { uri = published.uri }, position = published.range.start }
  local answer = client:request_sync('textDocument/hover', params, 10000)
  if not (answer and answer.result) then
    return false
  end
  local lines = vim.split(answer.result.contents.value, '\r?\n')
  if published.url then
    vim.list_extend(lines, { '', vim.fn.strtrans(published.url) })
  end
  vim.lsp.util.open_floating_preview(lines, '', { focus_id = 'fixwright', max_width = 80 })
  return true
end

---@param client vim.lsp.Client
---@param id string
function M.show(client, id)
  local published = require('fixwright.lsp.diagnostics').find(client, id)
  if published and show_hover(client, published) then
    return
  end
  if not findings.find(client, id) and require('fixwright.commands.history').has(client, id) then
    return server.execute(client, 'showCommit', { id = id })
  end
  local finding = choice.find_or_warn(client, id)
  if finding and type(finding.commit) == 'string' then
    server.execute(client, 'showCommit', { id = id })
  elseif finding then
    vim.notify(findings.describe(finding))
  end
end

return M
