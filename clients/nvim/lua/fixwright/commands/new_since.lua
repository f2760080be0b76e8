-- :Fixwright new hides the findings that were there before this branch.
local server = require('fixwright.lsp.server')

local M = {}

-- The first of these that exists is taken as the default branch.
local default_branches = { 'origin/HEAD', 'origin/main', 'origin/master', 'main', 'master' }

---@param client vim.lsp.Client
---@return string? branch
function M.default_branch(client)
  for _, name in ipairs(default_branches) do
    local command = { 'git', 'rev-parse', '--verify', '--quiet', '--abbrev-ref', name }
    local found = vim.system(command, { cwd = client.root_dir }):wait()
    if found.code == 0 then
      return vim.trim(found.stdout)
    end
  end
end

---@param client vim.lsp.Client
---@param revision? string Without one, all findings are shown.
local function set(client, revision)
  server.execute(client, 'setNewSince', { rev = revision }, function()
    require('fixwright.lsp.new_since_memory').set(client.root_dir, revision)
    local shown = revision and ('only the findings that are new since %s. (:Fixwright new off)'):format(revision)
    require('fixwright.ui.idle').notify('Showing ' .. (shown or 'old findings too.'))
  end)
end

---@param client vim.lsp.Client
---@param word? string A revision, or `off`. Without one, the user is asked.
function M.run(client, word)
  if word then
    return set(client, word ~= 'off' and word or nil)
  end
  vim.ui.input({ prompt = 'Show only what is new since: ', default = M.default_branch(client) }, function(typed)
    if typed and vim.trim(typed) ~= '' then
      set(client, vim.trim(typed))
    end
  end)
end

return M
