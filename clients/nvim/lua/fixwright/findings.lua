-- The server's list of findings, and questions about it.

---@class fixwright.Option
---@field letter string
---@field heading string
---@field usable boolean

---@class fixwright.Finding
---@field id string
---@field rule string
---@field severity 'critical'|'high'|'medium'|'low'|'info'
---@field title string
---@field uri string
---@field range lsp.Range
---@field phase integer 0 if it is not in the plan.
---@field status 'open'|'fixed'|'stale'|'dismissed'
---@field options fixwright.Option[]

---@class fixwright.Workspace
---@field root string
---@field reports string[]
---@field problem string|vim.NIL|nil
---@field findings fixwright.Finding[]

local M = {}

---Waits for the answer, as completion must. Each server has one workspace.
---@param client vim.lsp.Client
---@return fixwright.Workspace?
function M.workspace(client)
  local answer = client:request_sync('fixwright/findings', vim.empty_dict(), 10000)
  return answer and answer.result and answer.result.workspaces[1]
end

---@param client vim.lsp.Client
---@return fixwright.Finding[]
function M.list(client)
  local workspace = M.workspace(client)
  return workspace and workspace.findings or {}
end

---@param finding fixwright.Finding
---@return boolean
function M.is_pending(finding)
  return finding.status == 'open' or finding.status == 'stale'
end

---@param finding fixwright.Finding
---@return fixwright.Option[]
function M.usable_options(finding)
  return vim.tbl_filter(function(option)
    return finding.status == 'open' and option.usable
  end, finding.options)
end

---The phases that still have a fix to apply, in order.
---@param findings fixwright.Finding[]
---@return integer[]
function M.open_phases(findings)
  local seen = {}
  for _, finding in ipairs(findings) do
    if finding.phase > 0 and #M.usable_options(finding) > 0 then
      seen[finding.phase] = true
    end
  end
  local phases = vim.tbl_keys(seen)
  table.sort(phases)
  return phases
end

---The findings on the cursor's line, in a file or in the plan's quickfix window.
---@param findings fixwright.Finding[]
---@return fixwright.Finding[]
function M.at_cursor(findings)
  local line = vim.fn.line('.')
  local ids = {}
  if vim.fn.win_gettype() == 'quickfix' then
    ids[vim.tbl_get(vim.fn.getqflist({ idx = line, items = 0 }), 'items', 1, 'user_data', 'id') or ''] = true
  end
  for _, diagnostic in ipairs(vim.diagnostic.get(0, { lnum = line - 1 })) do
    ids[vim.tbl_get(diagnostic, 'user_data', 'lsp', 'data', 'id') or ''] = true
  end
  return vim.tbl_filter(function(finding)
    return ids[finding.id] == true
  end, findings)
end

return M
