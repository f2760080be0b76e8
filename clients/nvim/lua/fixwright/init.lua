local M = {}

---Changes the options. The plugin works without this call.
---@param options? fixwright.Options
function M.setup(options)
  if require('fixwright.config').set(options or {}) then
    require('fixwright.lsp.server').restart()
  end
end

---Returns text for a status line: the number of open findings in the current buffer's repository. The text is empty if
---there is no report and no source to scan with.
---@return string
function M.status()
  local client = vim.lsp.get_clients({ name = 'fixwright', bufnr = 0 })[1]
  local counts = client and require('fixwright.lsp.handlers').counts[client.id]
  if require('fixwright.ui.advice').is_unscanned(counts) then
    return 'fixwright: not scanned'
  end
  return counts and counts.reports > 0 and ('fixwright: %d open'):format(counts.open + counts.stale) or ''
end

return M
