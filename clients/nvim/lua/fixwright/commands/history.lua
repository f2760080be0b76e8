-- The fixes that were committed on this branch. They can be shown and undone after a scan has dropped their findings.
local requests = require('fixwright.lsp.requests')
local server = require('fixwright.lsp.server')

---@class fixwright.PastFix
---@field finding_id string
---@field commit_hash string
---@field subject string
---@field undone boolean

local M = {}

---@param client vim.lsp.Client
---@return fixwright.PastFix[] fixes The newest comes first.
function M.list(client)
  local result = requests.wait_for(client, 'fixwright/history')
  return result and result.fixes or {}
end

---@param client vim.lsp.Client
---@param id string
---@return boolean
function M.has(client, id)
  return vim.iter(M.list(client)):any(function(fix)
    return fix.finding_id == id
  end)
end

---@param fix fixwright.PastFix
---@return string
local function describe(fix)
  local text = ('%s %s · %s'):format(fix.commit_hash:sub(1, 7), fix.subject, fix.finding_id)
  return vim.fn.strtrans(fix.undone and text .. ' (undone)' or text)
end

---@param client vim.lsp.Client
---@param fix fixwright.PastFix
local function choose_action(client, fix)
  local actions = { { title = 'Show the commit', command = 'showCommit' } }
  if not fix.undone then
    table.insert(actions, { title = 'Undo the fix', command = 'undo' })
  end
  local function title_of(action)
    return action.title
  end
  vim.ui.select(actions, { prompt = describe(fix), format_item = title_of }, function(action)
    if action then
      server.execute(client, action.command, { id = fix.finding_id, commit = fix.commit_hash })
    end
  end)
end

---@param client vim.lsp.Client
function M.browse(client)
  local fixes = M.list(client)
  if #fixes == 0 then
    return vim.notify('No fix has been committed on this branch.')
  end
  vim.ui.select(fixes, { prompt = 'Which fix?', format_item = describe }, function(fix)
    if fix then
      choose_action(client, fix)
    end
  end)
end

return M
