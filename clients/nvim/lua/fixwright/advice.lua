-- What to do next in a repository that has no report.
local M = {}

---@param root string
---@return boolean
function M.has_sources(root)
  return vim.iter({ 'fixwright.toml', 'fixwright.local.toml' }):any(function(name)
    local readable, lines = pcall(vim.fn.readfile, vim.fs.joinpath(root, name))
    return readable and vim.fn.match(lines, [=[^\s*\[\[\s*source\s*\]\]]=]) >= 0
  end)
end

---@param root string
---@return string
function M.without_report(root)
  return M.has_sources(root) and 'Not scanned yet. :Fixwright scan runs your linters.'
    or 'No report was found. Run `fixwright init`, or use :Fixwright open FILE.'
end

return M
