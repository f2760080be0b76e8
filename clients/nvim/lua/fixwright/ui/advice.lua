-- Suggests the next step in a repository that has no report.
local M = {}

---@param counts? fixwright.Counts
---@return boolean
function M.is_unscanned(counts)
  return counts ~= nil and counts.reports == 0 and counts.sources > 0
end

---@param client vim.lsp.Client
---@return string
function M.without_report(client)
  local counts = require('fixwright.lsp.handlers').counts[client.id]
  if M.is_unscanned(counts) then
    return 'Not scanned yet. :Fixwright scan runs your linters.'
  elseif counts and counts.configured then
    return 'No report was found. Add a [[source]] to fixwright.toml, or use :Fixwright open FILE.'
  end
  return 'No report was found. :Fixwright init sets up your linters.'
end

return M
