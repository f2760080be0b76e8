-- What to do next in a repository that has no report.
local M = {}

---@param counts? fixwright.Counts
---@return boolean
function M.is_unscanned(counts)
  return counts ~= nil and counts.reports == 0 and (counts.sources or 0) > 0
end

---@param client vim.lsp.Client
---@return string
function M.without_report(client)
  return M.is_unscanned(require('fixwright.handlers').counts[client.id])
      and 'Not scanned yet. :Fixwright scan runs your linters.'
    or 'No report was found. Run `fixwright init`, or use :Fixwright open FILE.'
end

return M
