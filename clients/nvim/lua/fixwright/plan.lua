-- The plan as a quickfix list, kept current while it is the list on show.
local findings = require('fixwright.findings')

local M = {}

local types = { critical = 'E', high = 'E', medium = 'W', low = 'I', info = 'N' }

---@param finding fixwright.Finding
---@return string
local function describe(finding)
  local phase = finding.phase > 0 and ('Phase %d'):format(finding.phase) or 'Not planned'
  return ('%s · %s · %s%s'):format(phase, finding.id, finding.title, finding.status == 'stale' and ' (stale)' or '')
end

---@param client vim.lsp.Client
---@param all fixwright.Finding[]
---@return vim.quickfix.entry[]
local function entries(client, all)
  -- A finding has the fields of a location, and comes back as the item's `user_data`.
  local items = vim.lsp.util.locations_to_items(vim.tbl_filter(findings.is_pending, all), client.offset_encoding)
  for index, item in ipairs(items) do
    local finding = item.user_data
    item.text, item.type = describe(finding), types[finding.severity]
    item.end_lnum, item.end_col = nil, nil
    item.user_data = { id = finding.id, phase = finding.phase > 0 and finding.phase or #all + 1, index = index }
  end
  table.sort(items, function(left, right)
    local a, b = left.user_data, right.user_data
    return a.phase < b.phase or a.phase == b.phase and a.index < b.index
  end)
  return items
end

---@param client vim.lsp.Client
---@return integer? id The current quickfix list, if it is this server's plan.
local function shown_list(client)
  local list = vim.fn.getqflist({ id = 0, context = 0 })
  return type(list.context) == 'table' and list.context.fixwright == client.root_dir and list.id or nil
end

---@param client vim.lsp.Client
function M.show(client)
  local workspace = findings.workspace(client)
  if not workspace then
    return vim.notify('fixwright is still reading the reports.')
  end
  local items = entries(client, workspace.findings)
  if #items == 0 then
    local no_report = require('fixwright.advice').without_report(client)
    local problem = type(workspace.problem) == 'string' and workspace.problem
    return vim.notify(problem or #workspace.reports == 0 and no_report or 'No finding is open.')
  end
  local list = { title = 'fixwright plan', items = items, context = { fixwright = client.root_dir } }
  vim.fn.setqflist({}, shown_list(client) and 'r' or ' ', list)
  vim.cmd('botright copen')
end

---Keeps the current entry and the cursor on their findings, or else on the next that is left. Neovim itself would
---move both to the nearest entry in the same file, past those of other files.
---@param id integer
---@param items vim.quickfix.entry[]
local function replace(id, items)
  local old = vim.fn.getqflist({ id = id, items = 0, idx = 0 })
  local rows = {}
  for row, item in ipairs(items) do
    rows[item.user_data.id] = row
  end
  local function new_row(old_row)
    for row = old_row, #old.items do
      local found = rows[vim.tbl_get(old.items, row, 'user_data', 'id')]
      if found then
        return found
      end
    end
    return math.max(#items, 1)
  end

  local shown = vim.fn.getqflist({ id = 0, winid = 0 })
  local cursor = shown.id == id and shown.winid ~= 0 and vim.fn.line('.', shown.winid)
  vim.fn.setqflist({}, 'r', { id = id, items = items, idx = new_row(old.idx) })
  if cursor then
    vim.api.nvim_win_set_cursor(shown.winid, { new_row(cursor), 0 })
  end
end

---@param client vim.lsp.Client
function M.refresh(client)
  local id = shown_list(client)
  if not id then
    return
  end
  client:request('fixwright/findings', vim.empty_dict(), function(_, result)
    local workspace = result and result.workspaces[1]
    if workspace then
      replace(id, entries(client, workspace.findings))
    end
  end)
end

return M
